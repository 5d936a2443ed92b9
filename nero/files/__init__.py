"""Reading and writing the game's files, and the player's library of them."""
