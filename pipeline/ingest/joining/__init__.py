"""Join the ids that one visitor has before and after a login, within a read and when files are added."""
