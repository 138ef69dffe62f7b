package ffi

import (
	"reflect"
	"sync"
	"unsafe"
)

// Bytes returns the memory of xs as bytes, with no copy. It panics if T is not plain: made of numbers and booleans,
// with no Go pointers.
func Bytes[T any](xs []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(xs))), len(xs)*plainSize[T]())
}

// BytesOf is [Bytes] for one value.
func BytesOf[T any](p *T) []byte { return Bytes(unsafe.Slice(p, 1)) }

func plainSize[T any]() int {
	t := reflect.TypeFor[T]()
	if !isPlain(t) {
		panic("ffi: " + t.String() + " holds Go pointers, so its bytes cannot be shared")
	}
	return int(t.Size())
}

// plainStructs holds each struct type that has been found plain, so that a launch does not walk its fields again.
var plainStructs sync.Map

func isPlain(t reflect.Type) bool {
	switch kind := t.Kind(); kind {
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Struct:
		if _, known := plainStructs.Load(t); known {
			return true
		}
		for i := range t.NumField() {
			if !isPlain(t.Field(i).Type) {
				return false
			}
		}
		plainStructs.Store(t, nil)
		return true
	default:
		return reflect.Bool <= kind && kind <= reflect.Complex128
	}
}
