"""Movie nights: members who choose films together."""
