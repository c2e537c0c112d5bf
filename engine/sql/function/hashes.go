package function

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	defineDigest("md5", md5.New)
	defineDigest("sha1 sha", sha1.New)
	Define("sha2", Definition{
		Traits: partial, Least: 2, Most: 2, Gives: text, Resolve: onBytes,
		Kernel: Total(func(v []any) any {
			algorithm, ok := sha2ByBits[v[1].(int64)]
			if !ok {
				return nil
			}
			return digest(algorithm(), v[0].(string))
		}),
	})
	Define("crc32", Definition{
		Traits: strict, Least: 1, Most: 1, Gives: long, Resolve: onBytes,
		Kernel: Total(func(v []any) any {
			return int64(crc32.ChecksumIEEE([]byte(v[0].(string))))
		}),
	})
	Define("xxhash64", Definition{
		Traits: expr.Traits{Nullable: never}, Least: 1, Most: Variadic, Gives: long,
		Kernel: xxhashes,
	})
}

var sha2ByBits = map[int64]func() hash.Hash{
	0: sha256.New, 224: sha256.New224, 256: sha256.New, 384: sha512.New384, 512: sha512.New,
}

// onBytes takes bytes, or text, which is the only type that is cast to them.
func onBytes(call *expr.Expr) (*expr.Expr, error) {
	if kind := call.Args[0].Type.Kind; kind != table.String && kind != table.Binary && kind != table.Null {
		return nil, WrongInput(call, 0, message.Or([]string{"BINARY", "STRING"}))
	}
	if len(call.Args) > 1 {
		return call, Expect(call, 1, integer)
	}
	return call, nil
}

func defineDigest(names string, algorithm func() hash.Hash) {
	Define(names, Definition{
		Traits: strict, Least: 1, Most: 1, Gives: text, Resolve: onBytes,
		Kernel: func(_ *expr.Expr, args []*table.Column, _ int) (*table.Column, error) {
			in, h, sum := args[0].Strings(), algorithm(), make([]byte, 0, sha512.Size)
			return buildText(args, func(out []byte, row int) []byte {
				h.Reset()
				h.Write(in.Bytes[in.Offsets[row]:in.Offsets[row+1]])
				return hex.AppendEncode(out, h.Sum(sum))
			}), nil
		},
	})
}

func digest(h hash.Hash, content string) string {
	h.Write([]byte(content))
	return hex.EncodeToString(h.Sum(nil))
}

func xxhashes(_ *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	hashes := slices.Repeat([]uint64{table.HashSeed}, rows)
	for _, arg := range args {
		for row, seed := range hashes {
			if arg.Type.Storage() != table.Texts {
				hashes[row] = mix(seed, arg.Type, arg.Value(row))
			} else if !arg.IsNull(row) {
				hashes[row] = mixText(seed, arg.Strings().At(row))
			}
		}
	}
	return table.NewColumn(long, table.Reinterpret[int64](hashes), nil), nil
}

func mixText(seed uint64, content string) uint64 {
	var h xxhash.Digest
	h.ResetWithSeed(seed)
	_, _ = h.WriteString(content)
	return h.Sum64()
}

// mix seeds each value's hash with that of the one before, and skips NULLs.
func mix(seed uint64, t table.Type, value any) uint64 {
	var number uint64
	var content []byte
	switch v := value.(type) {
	case nil:
		return seed
	case []any:
		for i, part := range v {
			seed = mix(seed, t.Fields[min(i, len(t.Fields)-1)].Type, part)
		}
		return seed
	case string:
		return mixText(seed, v)
	case bool:
		number = uint64(table.Bit(v))
	case int64:
		number = uint64(v)
	case float64:
		if number = math.Float64bits(table.Normalize(v)); t.Kind == table.Float {
			number = uint64(math.Float32bits(float32(table.Normalize(v))))
		}
	case table.Int128:
		if number = v.LowBits(); t.Width() > 8 {
			content = table.TwosComplement(v)
		}
	}
	if content == nil {
		content = binary.LittleEndian.AppendUint64(nil, number)[:max(4, t.Width())]
	}
	return mixText(seed, string(content))
}
