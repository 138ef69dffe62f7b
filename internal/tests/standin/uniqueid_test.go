package standin

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"strings"
	"testing"

	"github.com/symgen/symgen/generated/nccl"
	"github.com/symgen/symgen/internal/tests/support/expect"
)

// sampleID runs from 0xff down to 0x00.
func sampleID() (id nccl.UniqueId) {
	for i := range id.Internal {
		id.Internal[i] = byte(255 - i*255/127)
	}
	return id
}

func TestUniqueIdSurvivesEveryEncoding(t *testing.T) {
	id := sampleID()
	var binary, text, fromJSON, fromGob nccl.UniqueId
	var stream bytes.Buffer
	expect.NoError(t, binary.UnmarshalBinary(expect.Value(id.MarshalBinary())))
	expect.NoError(t, text.UnmarshalText(expect.Value(id.MarshalText())))
	expect.NoError(t, json.Unmarshal(expect.Value(json.Marshal(id)), &fromJSON))
	expect.NoError(t, gob.NewEncoder(&stream).Encode(id))
	expect.NoError(t, gob.NewDecoder(&stream).Decode(&fromGob))
	expect.Equal(t, [4]nccl.UniqueId{binary, text, fromJSON, fromGob}, [4]nccl.UniqueId{id, id, id, id})
	expect.Equal(t, string(expect.Value(json.Marshal(id)))[:7], `"fffdfb`)
}

func TestUniqueIdReadsSerdesJSON(t *testing.T) {
	for _, number := range []func(byte) int{func(b byte) int { return int(b) }, func(b byte) int { return int(int8(b)) }} {
		var numbers []int
		for _, b := range sampleID().Internal {
			numbers = append(numbers, number(b))
		}
		var id nccl.UniqueId
		expect.NoError(t, json.Unmarshal(expect.Value(json.Marshal(map[string][]int{"internal": numbers})), &id))
		expect.Equal(t, id, sampleID())
	}
}

func TestBadUniqueIdIsRejectedAndChangesNothing(t *testing.T) {
	id := sampleID()
	serde := func(count int, last string) error {
		return json.Unmarshal([]byte(`{"internal":[`+strings.Repeat("1,", count-1)+last+`]}`), &id)
	}
	for i, err := range []error{
		id.UnmarshalBinary(nil), id.UnmarshalBinary(make([]byte, 127)), id.UnmarshalBinary(make([]byte, 129)),
		id.UnmarshalText(bytes.Repeat([]byte("00"), 129)), id.UnmarshalText(bytes.Repeat([]byte("0g"), 128)),
		serde(127, "1"), serde(129, "1"), serde(128, "256"), serde(128, "-129"), serde(128, "1.5"), serde(128, "null"),
		json.Unmarshal([]byte(`{}`), &id), json.Unmarshal([]byte(`""`), &id), json.Unmarshal([]byte(`7`), &id),
	} {
		if err == nil {
			t.Errorf("case %d was accepted", i)
		}
	}
	expect.Equal(t, id, sampleID())
}
