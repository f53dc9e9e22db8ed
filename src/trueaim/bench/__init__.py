"""What users run to see and measure aim: the demo, the self-test and the accuracy benchmark."""
