package model

import (
	"fmt"
	"strconv"
	"strings"
)

// Int is any value of a signed or unsigned 64-bit integer.
type Int struct {
	Negative bool
	// Bits is the value in two's complement.
	Bits uint64
}

// Signed returns v as an Int.
func Signed(v int64) Int { return Int{Negative: v < 0, Bits: uint64(v)} }

// Unsigned returns v as an Int.
func Unsigned(v uint64) Int { return Int{Bits: v} }

// String returns the value in decimal.
func (i Int) String() string {
	if i.Negative {
		return strconv.FormatInt(int64(i.Bits), 10)
	}
	return strconv.FormatUint(i.Bits, 10)
}

// MarshalJSON writes a JSON number.
func (i Int) MarshalJSON() ([]byte, error) { return []byte(i.String()), nil }

// UnmarshalJSON reads a JSON number with no loss of precision.
func (i *Int) UnmarshalJSON(data []byte) error {
	text := string(data)
	if strings.HasPrefix(text, "-") {
		if v, err := strconv.ParseInt(text, 10, 64); err == nil {
			*i = Signed(v)
			return nil
		}
	} else if v, err := strconv.ParseUint(text, 10, 64); err == nil {
		*i = Unsigned(v)
		return nil
	}
	return fmt.Errorf("%.40s is not a 64-bit integer", text)
}
