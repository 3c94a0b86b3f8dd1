"""An analysis that can be shown to others: aliases for its visitors, and nothing of sensitive pages."""
