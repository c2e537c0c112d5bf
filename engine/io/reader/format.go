package reader

import "joinlab/engine/data/message"

// Format is the form that a table came in. The host adds those that it decodes, such as Parquet.
type Format string

// The formats of text, as comments in the generated PySpark call them.
const (
	CSV                Format = "CSV"
	TabSeparated       Format = "tab-separated text"
	SemicolonSeparated Format = "semicolon-separated text"
	PipeSeparated      Format = "pipe-separated text"
	ShowOutput         Format = "show() output"
	PsqlOutput         Format = "psql output"
	PandasOutput       Format = "pandas output"
	Markdown           Format = "Markdown"
	JSON               Format = "JSON"
	JSONLines          Format = "JSON Lines"
	Python             Format = "Python"
)

// Name is what people are told. A proper name needs no wording.
func (f Format) Name() message.Message {
	switch f {
	case TabSeparated:
		return message.New("reader.format.tabs")
	case SemicolonSeparated:
		return message.New("reader.format.semicolons")
	case PipeSeparated:
		return message.New("reader.format.pipes")
	case ShowOutput:
		return message.New("reader.format.output", "program", "show()")
	case PsqlOutput:
		return message.New("reader.format.output", "program", "psql")
	case PandasOutput:
		return message.New("reader.format.output", "program", "pandas")
	default:
		return message.Verbatim(string(f))
	}
}

// MarshalJSON writes the Name.
func (f Format) MarshalJSON() ([]byte, error) { return f.Name().MarshalJSON() }
