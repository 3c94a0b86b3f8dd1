"""What an analysis may show to others. It feeds the redactor in `privacy`."""
