package exec

// WithoutRows is a result's figures alone, which can be kept at no cost.
func (r *Result) WithoutRows() *Result {
	figures := *r
	figures.rows = nil
	return &figures
}
