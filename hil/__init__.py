"""Hardware in the loop: the robot, the virtual felt and the benches that they drive."""
