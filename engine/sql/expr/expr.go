// Package expr is the expression tree, before and after its names are resolved.
package expr

import (
	"slices"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
)

// Kind says which fields of an Expr are in use.
type Kind uint8

// The kinds of expression.
const (
	// Name is an unresolved reference by Path.
	Name Kind = iota
	// Star is every column, or those under the qualifier Path.
	Star
	// Column is a resolved reference, with a Name, an ID and perhaps a qualifier in Path.
	Column
	// Literal is a Value of a Type. Until it is resolved, a timestamp has its text as its Name, since it needs a zone.
	Literal
	// Alias gives its argument a Name and an ID.
	Alias
	// Call applies the function or operator Name. It has Traits once resolved.
	Call
	// Cast converts its argument to Type.
	Cast
	// Order is a sort key.
	Order
	// Over applies its first argument over a window. The rest are partition keys, then sort keys.
	Over
	// Subquery uses the rows of its Query.
	Subquery
	// Outer is a Column of the enclosing query, as a subquery refers to it.
	Outer
	// Inner is a Column of a subquery, as the condition that ties it to the enclosing query refers to it.
	Inner
	// RuntimeReplaceable is shown as Name, and means its argument: to_date(s) means a cast.
	RuntimeReplaceable
)

// Mode says what bad input or overflow does.
type Mode uint8

// The modes: ANSI off, ANSI on, and ANSI's rules with NULL for an error.
const (
	Legacy Mode = iota
	ANSI
	Try
)

// ModeOf is how expressions treat bad input under some settings.
func ModeOf(settings conf.Settings) Mode {
	if settings.ANSI {
		return ANSI
	}
	return Legacy
}

// Expr is an immutable node. Changes make copies.
type Expr struct {
	Kind Kind
	Name string
	Path []string
	Args []*Expr
	// Value belongs to a Literal, and has the form that a column gives. The call of a UDF has that as its Value,
	// and an inset its LiteralSet.
	Value any
	Type  table.Type
	// ID tells columns of the same name apart.
	ID     int
	Traits *Traits
	Mode   Mode
	// Zone is the session's time zone at the time when a Call or a Cast was resolved.
	Zone *table.Zone
	// Place and Source are where it was written, and the text there.
	Place  fault.Place
	Source string

	// MayBeNull is a Column's nullability.
	MayBeNull bool
	// Implicit marks a Cast that the user did not write.
	Implicit bool
	// CaseSensitive marks a Call that minds the case of field names, as its session does.
	CaseSensitive bool
	// Distinct marks a Call such as count(DISTINCT x).
	Distinct bool
	// IsRow marks a struct that was written as (a, b).
	IsRow bool
	// Descending and NullsLast belong to an Order.
	Descending, NullsLast bool
	// Frame is the one that was written for an Over, if any.
	Frame *Frame
	// Filter is the condition of an aggregate's FILTER clause.
	Filter *Expr
	// Query belongs to a Subquery.
	Query *Query
	// Names are those of an Alias for a generator of several columns.
	Names []string
	// Metadata is the JSON that a script gave an Alias.
	Metadata string
	// TakenFrom is set on a Column that a script wrote as df["k"].
	TakenFrom *TakenFrom
	// Lazy marks a Name that a script wrote as col("k").outer(). It waits for the query around it.
	Lazy bool
	// Buffers belong to a Column that carries an aggregate's state. Spark lists each as a column of its own.
	Buffers table.Schema
	// Shown is how an analysed plan prints a RuntimeReplaceable. It is empty where Spark's text is not known.
	Shown string
}

// TakenFrom is the DataFrame that a column was taken from, by the id of its last call, and the column's place there.
type TakenFrom struct{ Call, Place int }

// Role is where a function may stand.
type Role uint8

// The roles.
const (
	Scalar Role = iota
	Aggregate
	Ranking
	Generator
)

// Traits is what planning needs to know of a function.
type Traits struct {
	Role Role
	// Strict means that any NULL argument gives NULL.
	Strict bool
	// Volatile means that equal arguments may give different results.
	Volatile bool
	// Zoned means that the result depends on the call's Zone.
	Zoned bool
	// PythonID is above 0 for a UDF, which the optimizer never calls, and tells one from another.
	PythonID int
	// Nullable replaces the usual rule, that a call is nullable if an argument is.
	Nullable func(call *Expr) bool
	// Print replaces name(arguments), in plans and, if sql is set, in column names.
	Print func(call *Expr, args []string, sql bool) string
}

// Named refers to a column by its name, after any qualifier.
func Named(path ...string) *Expr { return &Expr{Kind: Name, Path: path} }

// NewColumn makes a resolved reference.
func NewColumn(field table.Field, id int) *Expr {
	return &Expr{Kind: Column, Name: field.Name, Type: field.Type, MayBeNull: field.Nullable, ID: id}
}

// NewLiteral takes a value in the form that a column gives.
func NewLiteral(t table.Type, value any) *Expr { return &Expr{Kind: Literal, Type: t, Value: value} }

// Null is a NULL of a type.
func Null(t table.Type) *Expr { return NewLiteral(t, nil) }

// WholeNumber reads a literal that fits an int.
func (e *Expr) WholeNumber() (int, bool) {
	number, ok := e.Value.(int64)
	return int(number), ok && e.Type.IsIntegral() && number == int64(int32(number))
}

// Bool is TRUE or FALSE.
func Bool(value bool) *Expr { return NewLiteral(table.BooleanType, value) }

// Text is a string literal.
func Text(value string) *Expr { return NewLiteral(table.StringType, value) }

// Integer is an int, or a bigint if it must be.
func Integer(value int64) *Expr {
	if value == int64(int32(value)) {
		return NewLiteral(table.IntType, value)
	}
	return NewLiteral(table.LongType, value)
}

// Apply makes an unresolved call.
func Apply(name string, args ...*Expr) *Expr { return &Expr{Kind: Call, Name: name, Args: args} }

// CastTo makes an unresolved cast.
func (e *Expr) CastTo(t table.Type) *Expr { return &Expr{Kind: Cast, Type: t, Args: []*Expr{e}} }

// As names an expression. The id is 0 until it is resolved.
func (e *Expr) As(name string, id int) *Expr {
	return &Expr{Kind: Alias, Name: name, ID: id, Type: e.Type, Args: []*Expr{e}}
}

// Ascending sorts by an expression, with NULLs first.
func (e *Expr) Ascending() *Expr { return &Expr{Kind: Order, Type: e.Type, Args: []*Expr{e}} }

// Is tells whether this is a call of one of the named functions.
func (e *Expr) Is(names ...string) bool { return e.Kind == Call && slices.Contains(names, e.Name) }

// Plays tells whether this is a call of a function in that role.
func (e *Expr) Plays(role Role) bool { return e.Traits != nil && e.Traits.Role == role }

// IsNull tells whether this is a NULL literal.
func (e *Expr) IsNull() bool { return e.Kind == Literal && e.Value == nil }

// IsBool tells whether this is the given boolean literal.
func (e *Expr) IsBool(want bool) bool {
	value, ok := e.Value.(bool)
	return e.Kind == Literal && ok && value == want
}

// Nullable tells whether a resolved expression can be NULL.
func (e *Expr) Nullable() bool {
	switch {
	case e.Kind == Column || e.Kind == Outer || e.Kind == Inner:
		return e.MayBeNull
	case e.Kind == Subquery:
		return e.MayBeNull || slices.ContainsFunc(e.Tested(), (*Expr).Nullable)
	case e.Kind == Literal:
		return e.Value == nil
	case e.Kind == Over:
		return e.Args[0].Nullable()
	case e.Traits != nil && e.Traits.Nullable != nil:
		return e.Traits.Nullable(e)
	}
	return slices.ContainsFunc(e.Args, (*Expr).Nullable)
}

// Strict tells whether any NULL argument makes this NULL.
func (e *Expr) Strict() bool { return e.Traits != nil && e.Traits.Strict }

// Deterministic tells whether the same row always gives the same value.
func (e *Expr) Deterministic() bool {
	return !e.Any(func(part *Expr) bool { return part.Traits != nil && part.Traits.Volatile })
}

// Constant tells whether the value can be worked out with no row at hand.
func (e *Expr) Constant() bool {
	switch e.Kind {
	case Literal:
		return true
	case Call, Cast, RuntimeReplaceable:
		isPure := e.Traits == nil || e.Traits.Role == Scalar && !e.Traits.Volatile && e.Traits.PythonID == 0
		// The fields of a struct have aliases.
		return isPure && All(e.Args, func(arg *Expr) bool { return arg.Unaliased().Constant() })
	default:
		return false
	}
}

// Output is the column that a Column, an Outer or an Alias yields.
func (e *Expr) Output() *Expr {
	if e.Kind == Column {
		return e
	}
	column := NewColumn(e.Field(), e.ID)
	column.Path = e.Path
	return column
}

// Field describes a Column or an Alias.
func (e *Expr) Field() table.Field {
	return table.Field{Name: e.Name, Type: e.Type, Nullable: e.Nullable()}
}

// Unaliased strips an Alias.
func (e *Expr) Unaliased() *Expr {
	if e.Kind == Alias {
		return e.Args[0]
	}
	return e
}

// WithNullable copies a Column.
func (e *Expr) WithNullable(nullable bool) *Expr {
	if e.MayBeNull == nullable {
		return e
	}
	changed := *e
	changed.MayBeNull = nullable
	return &changed
}

// WithKind turns a Column, an Outer or an Inner into another of the three.
func (e *Expr) WithKind(kind Kind) *Expr {
	changed := *e
	changed.Kind = kind
	return &changed
}

// WithID copies a Column or an Alias.
func (e *Expr) WithID(id int) *Expr {
	changed := *e
	changed.ID = id
	return &changed
}

// WithFilter copies a call of an aggregate.
func (e *Expr) WithFilter(condition *Expr) *Expr {
	changed := *e
	changed.Filter = condition
	return &changed
}

// WithArgs copies a node.
func (e *Expr) WithArgs(args ...*Expr) *Expr {
	changed := *e
	changed.Args = args
	if e.Kind == Alias || e.Kind == Order || e.Kind == Over {
		changed.Type = args[0].Type
	}
	return &changed
}

// InZone gives a zone to the calls and casts that have none yet, as Spark's ResolveTimeZone does.
func (e *Expr) InZone(zone *table.Zone) *Expr {
	if e.Zone != nil || e.Kind != Call && e.Kind != Cast && e.Kind != RuntimeReplaceable {
		return e
	}
	zoned := e.WithArgs(Map(e.Args, func(arg *Expr) *Expr { return arg.InZone(zone) })...)
	zoned.Zone, zoned.Type = zone, e.Type.In(zone)
	return zoned
}

// ReadsZone tells whether this very call or cast might give other values in another zone.
func (e *Expr) ReadsZone() bool {
	if e.Kind != Cast {
		return e.Traits != nil && e.Traits.Zoned
	}
	from, to := e.Args[0].Type, e.Type
	return from.HoldsInstants() != to.HoldsInstants() && !from.IsNumeric() && !to.IsNumeric() && from.Kind != table.Null
}
