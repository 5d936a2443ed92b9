"""The game of OpenNERO's 2011 tournament: the sensors, gun and motion that its teams were trained for."""
