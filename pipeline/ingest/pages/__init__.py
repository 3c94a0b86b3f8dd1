"""Which page an event is on. The log itself decides which parts of its URLs name a page, and which are ids."""
