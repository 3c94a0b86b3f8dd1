"""The site's pages and events under names that people can read."""
