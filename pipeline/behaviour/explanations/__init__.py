"""What sets a group of visitors apart, in words and figures."""
