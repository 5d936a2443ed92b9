"""Drawing a battle from its frames, whether live, replayed or received over the network."""
