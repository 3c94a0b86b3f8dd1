"""What is worth fixing on a site, found unasked. Each rule is a file, and `stages` ranks what they find."""
