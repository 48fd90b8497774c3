"""The `course` command, for instructors. No lesson imports it."""
