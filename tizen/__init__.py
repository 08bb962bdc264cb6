"""TiZen: Neural Title Generation for Scientific Papers (Jain et al.)."""
