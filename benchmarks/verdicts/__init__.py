"""Are the verdicts true? Seeded clicks in real applications, judged by their own events."""
