package analyze

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

func checkWindow(window *expr.Expr) error {
	_, order := window.WindowKeys()
	switch call := window.Args[0]; {
	case call.Plays(expr.Ranking) && len(order) == 0:
		return fault.New("_LEGACY_ERROR_TEMP_1037", "analyze.windowWithoutOrder", "call", call.SQL())
	case call.Filter != nil:
		return fault.New("_LEGACY_ERROR_TEMP_1030", "analyze.filterOverWindow")
	case call.Distinct:
		return fault.New("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "analyze.distinctOverWindow")
	case !call.Plays(expr.Ranking) && !call.Plays(expr.Aggregate):
		return fault.New("UNSUPPORTED_EXPR_FOR_WINDOW", "analyze.notWindowFunction", "call", call.SQL())
	}
	return checkFrame(window)
}

func checkFrame(window *expr.Expr) error {
	f, usual := window.WindowFrame(), window.DefaultFrame()
	_, order := window.WindowKeys()
	isOffset := func(end int64) bool {
		return end != 0 && end != expr.UnboundedPreceding && end != expr.UnboundedFollowing
	}
	switch call := window.Args[0]; {
	case window.Frame == nil:
	case call.Is("lag", "lead"):
		return fault.New("_LEGACY_ERROR_TEMP_1035", "analyze.takesNoFrame", "function", call.Name)
	case call.Plays(expr.Ranking) && (f.ByRows != usual.ByRows || f.Lower != usual.Lower || f.Upper != usual.Upper):
		return fault.New("_LEGACY_ERROR_TEMP_1036", "analyze.needsOwnFrame", "function", call.Name)
	case f.Lower > f.Upper:
		return fault.Unsupported("analyze.backwardFrame")
	case f.ByRows || f.Lower == expr.UnboundedPreceding && f.Upper == expr.UnboundedFollowing:
	case len(order) == 0:
		return function.Mismatch("RANGE_FRAME_WITHOUT_ORDER", call, "analyze.rangeFrameWithoutOrder")
	case !isOffset(f.Lower) && !isOffset(f.Upper):
	case len(order) > 1 || !order[0].Type.IsIntegral() && !order[0].Type.IsFloating():
		return fault.Unsupported("analyze.rangeFrameOffsets")
	}
	return nil
}
