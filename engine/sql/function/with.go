package function

import (
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// With is Spark's way to use an operand twice without writing it twice. Its arguments are the operand, and a body
// in which each commonRef stands for the operand. The optimiser replaces it.
const With = "with"

const commonRef = "commonexpressionref"

func init() {
	Define(With, Definition{Least: 2, Most: 2, lazy: evalWith})
}

// refTraits leave NULLs to the With, which is nullable if its operand is.
var refTraits = &expr.Traits{Print: func(ref *expr.Expr, _ []string, _ bool) string { return ref.Source }}

// meansWith is Means for a function that uses its first argument more than once.
func meansWith(meaning func(args []*expr.Expr) *expr.Expr) func(*expr.Expr) (*expr.Expr, error) {
	return func(call *expr.Expr) (*expr.Expr, error) {
		operand := call.Args[0]
		// The reference is no column, and so its collation gives way sooner.
		if (operand.Kind == expr.Column || operand.Kind == expr.Literal) && !slices.ContainsFunc(call.Args, isCollated) {
			return Means(meaning)(call)
		}
		ref := &expr.Expr{Kind: expr.Call, Name: commonRef, Type: operand.Type, Traits: refTraits, Source: operand.SQL()}
		body, err := expand(call, meaning(append([]*expr.Expr{ref}, call.Args[1:]...)))
		if err != nil {
			return nil, err
		}
		with := Call(With, operand, body)
		with.Type = body.Type
		return Replaceable(call.SQL(), with), nil
	}
}

// Body is what a With means, given something that has its operand's value.
func Body(with, value *expr.Expr) *expr.Expr {
	return with.Args[1].Replace(func(part *expr.Expr) *expr.Expr {
		switch {
		case part.Is(commonRef):
			return value
		case part.Is(With):
			// The references within are its own.
			return part
		}
		return nil
	})
}

func evalWith(ev *Evaluator, with *expr.Expr, batch table.Batch) (*table.Column, error) {
	value, batch, err := ev.once(with.Args[0], batch)
	if err != nil {
		return nil, err
	}
	return ev.Eval(Body(with, value), batch)
}

// once computes an operand as one more column of a batch. No column of a plan has a negative id.
func (ev *Evaluator) once(operand *expr.Expr, batch table.Batch) (*expr.Expr, table.Batch, error) {
	values, err := ev.Eval(operand, batch)
	place := len(batch.Columns)
	ev.places[-1-place] = place
	return expr.NewColumn(table.Field{Type: operand.Type, Nullable: true}, -1-place), batch.Beside(values), err
}
