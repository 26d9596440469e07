package trim

import (
	"reflect"
	"strings"
)

// Detach copies every string and slice that can be reached from a pointer through exported fields. They
// are slices of a whole file or of large arrays, which would otherwise stay in memory.
func Detach(pointer any) { detach(reflect.ValueOf(pointer)) }

func detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		if v.CanSet() {
			v.SetString(strings.Clone(v.String()))
		}
	case reflect.Pointer:
		detach(v.Elem())
	case reflect.Slice:
		if !v.IsNil() {
			v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		}
		for i := range v.Len() {
			detach(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				detach(v.Field(i))
			}
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			held := reflect.New(v.Type().Elem()).Elem()
			held.Set(v.MapIndex(key))
			detach(held)
			v.SetMapIndex(key, held)
		}
	}
}
