package api

import (
	"runtime"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/exec/cluster"
	"joinlab/engine/io/datasource"
	"joinlab/engine/io/reader"
	"joinlab/engine/session/query"
	"joinlab/engine/sql/physical"
)

type loadRequest struct {
	Ref, Filename string
	// Alias is what the code calls the file, and the stem of one that the playground writes.
	// The host keeps both unique.
	Alias struct{ Name, Stem string }
	Limit *int
	readOptions
	Decoded decoded
}

// decoded describes a payload, which is what the host made of each file, one after the other.
type decoded struct {
	Format reader.Format
	// Parts leaves out the files that Spark would skip. It is nil if the payload is one file, as it is on disk.
	Parts []datasource.Stored
	workbook
	Notes []message.Message
	// Obstacle is as in reader.Table.
	Obstacle string
}

type loadedTable struct {
	Ref      string       `json:"ref"`
	Schema   table.Schema `json:"schema"`
	RowCount int          `json:"rowCount"`
	Rows     [][]*string  `json:"rows"`
	Reading  reading      `json:"reading"`
	File     sparkFile    `json:"file"`
}

type reading struct {
	reader.Reading
	workbook
}

type sparkFile struct {
	Name    string `json:"name"`
	Cleaned bool   `json:"cleaned"`
}

// heading is what the leader tells the others before it deals out the rows.
type heading struct {
	Fields []blockField
	Rows   int
	File   *table.File
}

// collectAbove is the size of a file whose memory is worth reclaiming at once, since WASM's never shrinks.
const collectAbove = 64 << 20

// load reads a table on the leader, and leaves each worker a share of it.
func (s *Service) load(c *call, request loadRequest) (any, error) {
	var head heading
	var answer loadedTable
	var rows table.Batch
	if c.Leads() {
		size := len(c.payload)
		if request.Decoded.Parts == nil {
			request.Decoded.Parts = []datasource.Stored{{Bytes: int64(size), Length: size}}
		}
		read, err := readPayload(c, request)
		if err != nil {
			return nil, err
		}
		if c.payload = nil; size > collectAbove {
			runtime.GC()
		}
		file, err := s.fileFor(read, request)
		if err != nil {
			return nil, err
		}
		rows = read.Rows
		head = heading{describeBlock(read.Schema), rows.Rows, file}
		answer = loadedTable{
			request.Ref, read.Schema, rows.Rows, nil,
			reading{read.Reading, request.Decoded.workbook}, sparkFile{file.Name, read.Obstacle != ""},
		}
		_, to := query.Window{Limit: request.Limit}.Bounds(rows.Rows)
		answer.Rows = rows.Slice(0, to).Cells()
	}
	heads, err := cluster.Gather(c.Worker, head)
	if err != nil {
		return nil, err
	}
	if err := shareLineStarts(c.Worker, heads[0].File, head.File); err != nil {
		return nil, err
	}
	source, err := deal(c.Worker, heads[0], rows)
	if err != nil {
		return nil, err
	}
	s.tables[request.Ref] = source
	return answer, nil
}

// shareLineStarts gives each worker's file the offsets of the leader's, which are too many to go as JSON.
func shareLineStarts(w *cluster.Worker, file, leaders *table.File) error {
	if w.Size() == 1 {
		return nil
	}
	var message []byte
	for i := 0; w.Leads() && i < len(leaders.Parts); i++ {
		message = append(message, table.Reinterpret[byte](leaders.Parts[i].LineStarts)...)
	}
	in, err := w.Share(message)
	if err != nil {
		return err
	}
	starts := table.Reinterpret[uint32](in[0])
	for i, part := range file.Parts {
		if part.Splittable && file.Format != "parquet" {
			file.Parts[i].LineStarts, starts = starts[:part.Rows], starts[part.Rows:]
		}
	}
	return nil
}

// shareBounds divides rows evenly among workers, and moves each bound to the nearest of Spark's default file splits
// within half a share. A split that lies on two workers has to be copied to one of them at every scan.
func shareBounds(head heading, workers int) []int {
	bounds, starts := table.EvenBounds(head.Rows, workers), physical.SplitStarts(head.File, conf.Default())
	for i := 1; i < workers; i++ {
		even, nearest := bounds[i], head.Rows/workers/2
		for _, start := range starts {
			if distance := max(start-even, even-start); distance < nearest {
				bounds[i], nearest = start, distance
			}
		}
	}
	return bounds
}

func deal(w *cluster.Worker, head heading, rows table.Batch) (*table.Source, error) {
	schema, err := blockSchema(head.Fields)
	if err != nil {
		return nil, err
	}
	source := &table.Source{Schema: schema, Starts: shareBounds(head, w.Size()), Held: rows, File: head.File}
	if w.Size() == 1 {
		return source, nil
	}
	out := make([][]byte, w.Size())
	for to := 0; to < len(out) && w.Leads(); to++ {
		share := table.Span{Batch: rows, From: source.Starts[to], To: source.Starts[to+1]}
		out[to] = table.Encode(schema.Types(), []table.Span{share})
	}
	in, err := w.Exchange(out)
	if err != nil {
		return nil, err
	}
	source.Held = table.Decode(schema.Types(), in[0])
	return source, nil
}

func (*Service) readCells(c *call, request struct{ Target reader.Target }) (any, error) {
	if !c.Leads() {
		return nil, nil
	}
	return reader.Cells(string(c.payload), request.Target)
}
