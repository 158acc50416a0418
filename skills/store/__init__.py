"""The company's skill store: uploads, their review, and the shelf from which approved skills run."""
