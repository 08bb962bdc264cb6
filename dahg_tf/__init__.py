"""DAHG: the Disentanglement-based Attractive Headline Generator (Li et al., AAAI 2021)."""
