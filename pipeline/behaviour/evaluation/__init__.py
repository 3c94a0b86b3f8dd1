"""Comparing models on the loaded data, as the paper does in chapters 6 and 8."""
