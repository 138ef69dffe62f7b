// Package blob encodes a generated package's opaque IDs of a fixed size. A failed decoding leaves the ID as it was.
package blob

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
)

// FromBinary copies data into id, which must be as long.
func FromBinary(id, data []byte) error {
	if len(data) != len(id) {
		return fmt.Errorf("an ID has %d bytes, not %d", len(id), len(data))
	}
	copy(id, data)
	return nil
}

// Text returns id in hexadecimal.
func Text(id []byte) []byte { return hex.AppendEncode(nil, id) }

// FromText undoes Text.
func FromText(id, text []byte) error {
	data, err := hex.AppendDecode(nil, text)
	if err != nil {
		return fmt.Errorf("an ID's text must be hexadecimal: %w", err)
	}
	return FromBinary(id, data)
}

// FromJSON reads a string as FromText does, or an object whose field is an array of C chars, signed or not.
func FromJSON(id []byte, field string, data []byte) error {
	var text *string
	if json.Unmarshal(data, &text) == nil {
		if text == nil {
			return nil // By the convention of package json, null changes nothing.
		}
		return FromText(id, []byte(*text))
	}
	var object map[string][]*int
	if err := json.Unmarshal(data, &object); err != nil {
		return fmt.Errorf("an ID must be a string, or an object with the array %q: %w", field, err)
	}
	var chars []byte
	for i, n := range object[field] {
		if n == nil || *n < math.MinInt8 || *n > math.MaxUint8 {
			return fmt.Errorf("element %d of an ID is no byte", i)
		}
		chars = append(chars, byte(*n))
	}
	return FromBinary(id, chars)
}
