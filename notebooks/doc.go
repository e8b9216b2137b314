// Package notebooks holds the lessons, which are Jupyter notebooks, and the tests that run them. It has no code to import.
package notebooks
