package bridge

import "testing"

func TestStatusWidth(t *testing.T) {
	const register = 0x8000_80fe
	for width, want := range map[statusWidth]int64{
		{8, true}: -2, {8, false}: 0xfe, {16, true}: -0x7f02, {16, false}: 0x80fe, {32, true}: register - 1<<32, {32, false}: register,
	} {
		if got := width.code(register); got != want {
			t.Errorf("%+v: got %#x, want %#x", width, got, want)
		}
	}
}
