package wire

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/physbed/physbed/world"
)

// The keys under which what a later version wrote is carried through a copy.
const (
	unknownFieldsKey  = "unknownFields"
	unknownRecordsKey = "unknownRecords"
)

func withBytes(extra world.Extra, key string, data []byte) world.Extra {
	if len(data) == 0 {
		return extra
	}
	text, _ := json.Marshal(data) // bytes always encode
	return append(slices.Clip(extra), world.ExtraKey{Key: key, JSON: text})
}

// lastBytes undoes withBytes, or returns nil.
func lastBytes(extra world.Extra, key string) (data []byte) {
	if n := len(extra); n == 0 || extra[n-1].Key != key || json.Unmarshal(extra[n-1].JSON, &data) != nil {
		return nil
	}
	return data
}

// WithUnknownRecords adds records, with their headers, to extra.
func WithUnknownRecords(extra world.Extra, records []byte) world.Extra {
	return withBytes(extra, unknownRecordsKey, records)
}

// SplitUnknownRecords undoes [WithUnknownRecords]. The key may have come from a
// text file, so it stays a plain key unless it holds sound records of unknown kinds.
func SplitUnknownRecords(extra world.Extra) (world.Extra, []Record) {
	var records []Record
	for in := bytes.NewReader(lastBytes(extra, unknownRecordsKey)); in.Len() > 0; {
		record, err := ReadRecord(in, nil)
		if err != nil || record.Kind.Known() {
			return extra, nil
		}
		records = append(records, record)
	}
	if records == nil {
		return extra, nil
	}
	return extra[:len(extra)-1], records
}
