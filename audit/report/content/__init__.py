"""What the report says, as blocks, in three depths: the overview, the pages and the evidence."""
