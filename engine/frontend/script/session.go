// Package script serves a Python script. The pyspark package sends one request for each call. A call that gives a
// DataFrame becomes a frame, which is analysed at once, as in Spark.
package script

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/session"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// Session is the state of one script.
type Session struct {
	*session.Session
	// Python computes a batch of a UDF. Both sides are JSON. The host sets it if it has Python.
	Python      func(request []byte) []byte
	udfs        []*function.PythonUDF
	samples     samples
	parameters  parameters
	survey      survey
	grids       []grid
	dataFrames  []*dataFrame
	joins       []*joinRecord
	inspected   *inspection
	lastMistake mistake
	job         job
	isStopped   bool
}

// New starts a session that can read the given files.
func New(files Files) *Session {
	s := &Session{Session: session.New(), samples: samples{Files: files}}
	s.Samples, s.OnAction = s, s.noteRun
	return s
}

// dataFrame is what Python holds by its place in the session.
type dataFrame struct {
	*frame.Frame
	// plan is nil if the frame has an outer() column, or comes from one that has. It waits to be a subquery.
	plan plan.Node
	// collected is set once collect has run on this very DataFrame, which makes its adaptive plan final.
	collected *query.Query
}

// envelope is what every request has. Its Op says of which type the Args are.
type envelope struct {
	Op   string
	Line int
	// Inputs has the DataFrames that the call is on.
	Inputs []int
	Args   json.RawMessage
	// Variables has the names that the script has given to DataFrames since its last request.
	Variables []struct {
		Frame int
		Name  string
	}
}

// request is a call that is being served.
type request struct {
	*Session
	line   int
	inputs []*dataFrame
	// err is the first failure in making sense of the arguments.
	err error
}

func (r *request) fail(err error) { r.err = cmp.Or(r.err, err) }

// input is the plan of the DataFrame that the call is on.
func (r *request) input() plan.Node { return r.inputs[0].plan }

// A transformation gives a DataFrame from its inputs, a source gives one from elsewhere, and an action anything else.
type (
	transformation interface{ call(*request) frame.Call }
	source         interface {
		open(*request) (*frame.Frame, error)
	}
	action interface{ answer(*request) (any, error) }
)

type reply struct {
	Value any          `json:"value"`
	Error *fault.Error `json:"error,omitempty"`
	// Exception is that of the Error, whose own JSON leaves it out.
	Exception string `json:"exception,omitempty"`
}

// Serve answers one request. Both are JSON.
func (s *Session) Serve(message []byte) []byte {
	var answer reply
	if value, err := s.answer(message); err != nil {
		answer.Error = fault.From(err)
		answer.Exception = answer.Error.Exception
	} else {
		answer.Value = value
	}
	encoded, err := json.Marshal(answer)
	if err != nil {
		encoded, _ = json.Marshal(reply{Error: fault.From(err)})
	}
	return encoded
}

func (s *Session) answer(message []byte) (_ any, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fault.New(fault.Internal, "script.failed", "cause", problem)
		}
	}()
	return s.Answer(message)
}

// Answer is Serve within a request to the pool, which deals with panics itself.
func (s *Session) Answer(message []byte) (_ any, err error) {
	sent, args, err := decodeRequest(message)
	if err != nil {
		return nil, fault.Unsupported("script.unreadableArgument", "cause", err)
	}
	s.Line = sent.Line
	for _, named := range sent.Variables {
		s.dataFrames[named.Frame].Variable = named.Name
	}
	inputs := expr.Map(sent.Inputs, func(id int) *dataFrame { return s.dataFrames[id] })
	r := &request{Session: s, line: sent.Line, inputs: inputs}
	defer func(known int) { r.noteRequest(args, known, err) }(len(s.Frames()))
	if _, isSource := args.(source); isSource && s.isStopped {
		return nil, errStopped
	}
	switch args := args.(type) {
	case transformation:
		return r.transform(args)
	case source:
		f, err := args.open(r)
		if err = cmp.Or(r.err, err); err != nil {
			return nil, err
		}
		return r.keep(f)
	}
	if r.isLazy() {
		return nil, errLazy
	}
	return args.(action).answer(r)
}

func decodeRequest(message []byte) (sent envelope, args any, _ error) {
	if err := json.Unmarshal(message, &sent); err != nil {
		return sent, nil, err
	}
	args = requests[sent.Op]()
	decoder := json.NewDecoder(bytes.NewReader(sent.Args))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	return sent, args, decoder.Decode(args)
}

var (
	errStopped = fault.Unsupported("script.afterStop")
	errLazy    = fault.Unsupported("script.callWithOuterColumn")
)

func (r *request) isLazy() bool {
	return slices.ContainsFunc(r.inputs, func(input *dataFrame) bool { return input.plan == nil })
}

func (r *request) transform(args transformation) (int, error) {
	f := frame.New(args.call(r), expr.Map(r.inputs, func(input *dataFrame) *frame.Frame { return input.Frame })...)
	if f.Line = r.line; r.err != nil {
		return 0, r.err
	}
	if r.isLazy() || expr.AnyIn(f.Call.Expressions(), func(e *expr.Expr) bool { return e.Lazy }) {
		if !canWait(f.Call) {
			return 0, errLazy
		}
		return r.hold(&dataFrame{Frame: f}), nil
	}
	id, err := r.keep(f)
	if written, isJoin := args.(*join); isJoin {
		r.noteJoin(f, &written.Variables, err)
	}
	return id, err
}

// canWait is true of the calls that Spark makes without looking at their input's columns.
func canWait(call frame.Call) bool {
	switch call.(type) {
	case frame.Where, frame.Select, frame.WithColumns, frame.Alias, frame.Sort, frame.Limit, frame.Offset,
		frame.SetOperation:
		return true
	default:
		return false
	}
}

func (r *request) keep(f *frame.Frame) (int, error) {
	f.Line = cmp.Or(f.Line, r.line)
	analyzed, err := r.Analyze(f)
	if err != nil {
		r.lastMistake = mistake{f, err}
		return 0, err
	}
	return r.hold(&dataFrame{Frame: f, plan: analyzed}), nil
}

func (s *Session) hold(held *dataFrame) int {
	s.dataFrames = append(s.dataFrames, held)
	s.noteMade(held.plan)
	return len(s.dataFrames) - 1
}
