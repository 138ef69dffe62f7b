package model

import (
	"bytes"
	"encoding/json"
	"math"
	"unicode/utf8"
)

// taggedValue is the form of the values that JSON's own numbers and strings would not keep.
type taggedValue struct {
	Float *float64 `json:"float,omitempty"`
	Bytes []byte   `json:"bytes,omitempty"`
}

// MarshalJSON writes an integer as a number and text as a string; a float as {"float":1.5}, and a string that is not
// UTF-8 as {"bytes":"BASE64"}.
func (v Value) MarshalJSON() ([]byte, error) {
	switch {
	case v.Int != nil:
		return v.Int.MarshalJSON()
	case v.String != nil && utf8.ValidString(*v.String):
		return json.Marshal(*v.String)
	case v.String != nil:
		return json.Marshal(taggedValue{Bytes: []byte(*v.String)})
	case v.Float != nil && isFinite(*v.Float):
		return json.Marshal(taggedValue{Float: v.Float})
	default:
		return []byte("{}"), nil
	}
}

// UnmarshalJSON reads what MarshalJSON writes.
func (v *Value) UnmarshalJSON(data []byte) error {
	*v = Value{}
	switch {
	case bytes.HasPrefix(data, []byte(`"`)):
		return json.Unmarshal(data, &v.String)
	case bytes.HasPrefix(data, []byte("{")):
		var tagged taggedValue
		err := strictDecoder(data).Decode(&tagged)
		if v.Float = tagged.Float; tagged.Bytes != nil {
			v.String = new(string(tagged.Bytes))
		}
		return err
	default:
		v.Int = new(Int)
		return v.Int.UnmarshalJSON(data)
	}
}

// MarshalJSON writes a field's name as a string, and an index as a number.
func (s Step) MarshalJSON() ([]byte, error) {
	if s.Field != "" {
		return json.Marshal(s.Field)
	}
	return json.Marshal(s.Index)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Step) UnmarshalJSON(data []byte) error {
	*s = Step{}
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &s.Field)
	}
	return json.Unmarshal(data, &s.Index)
}

func isFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

func strictDecoder(data []byte) *json.Decoder {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder
}
