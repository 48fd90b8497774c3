"""The `course` command. No lesson imports it."""
