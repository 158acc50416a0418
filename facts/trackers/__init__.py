"""The places where work is tracked. `base.Tracker` is what each must do, and `sync` and `writing` do the rest."""
