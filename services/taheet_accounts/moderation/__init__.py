"""Reports, blocks and sanctions."""
