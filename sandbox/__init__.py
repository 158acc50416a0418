"""Stand-ins for the outside services, the simulator and the demo. The product never imports this."""
