"""What changed between two editions, and why. The diff and page one's block are both made from these."""
