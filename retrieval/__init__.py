"""The TF-IDF index of prototype headlines. No TensorFlow."""
