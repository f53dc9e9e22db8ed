"""MCP, vendors and frameworks. These only translate."""
