package win32

import (
	"context"
	"errors"
	"slices"

	"github.com/go-ole/go-ole"
	"github.com/go-ole/go-ole/oleutil"
)

// Object is a COM interface. Its methods go by their places in its table, which count those that it inherits.
type Object struct{ methods *[128]uintptr }

// Call calls a method that returns an HRESULT.
func (o *Object) Call(method int, args ...any) error {
	if o == nil {
		return errors.New("an object that Windows should have given is missing")
	}
	return check(invoke(o.methods[method], append([]any{o}, args...)))
}

// Chain makes calls until one fails, and releases at its end all that they returned.
type Chain struct {
	Err     error
	endings []func()
}

// WithCOM is Apart, in a COM apartment. It returns the chain's error.
func WithCOM[T any](ctx context.Context, use func(*Chain) T) (T, error) {
	return Apart(ctx, func() (none T, _ error) {
		if err := Open("ole32.dll").Try("CoInitializeEx", nil, ole.COINIT_APARTMENTTHREADED); err != nil {
			return none, err
		}
		defer ole.CoUninitialize()
		var c Chain
		value := use(&c)
		for _, end := range slices.Backward(c.endings) {
			end()
		}
		return value, c.Err
	})
}

// Defer has something done at the end, before what the chain now holds is released.
func (c *Chain) Defer(end func()) { c.endings = append(c.endings, end) }

// Hold has an object released at the end. It may be nil.
func (c *Chain) Hold(o *Object) *Object {
	const release = 2
	c.Defer(func() { _ = o.Call(release) }) // It returns a count.
	return o
}

// Do calls a method.
func (c *Chain) Do(o *Object, method int, args ...any) {
	if c.Err == nil {
		c.Err = o.Call(method, args...)
	}
}

// Get calls a method that gives an object through one more argument.
func (c *Chain) Get(o *Object, method int, args ...any) (got *Object) {
	c.Do(o, method, append(args, &got)...)
	return c.Hold(got)
}

// As returns another of an object's interfaces.
func (c *Chain) As(o *Object, wanted GUID) *Object { return c.Get(o, 0, wanted) }

// From calls a function that gives an object through one more argument.
func (c *Chain) From(library Library, function string, args ...any) (got *Object) {
	if c.Err == nil {
		c.Err = library.Try(function, append(args, &got)...)
	}
	return c.Hold(got)
}

// Create makes an object of a class.
func (c *Chain) Create(class, wanted GUID) *Object {
	return c.From(Open("ole32.dll"), "CoCreateInstance", class, nil, ole.CLSCTX_INPROC_SERVER, wanted)
}

// Factory returns that of a Windows Runtime class.
func (c *Chain) Factory(class string, wanted GUID) *Object {
	library := Open("combase.dll")
	var name uintptr
	library.Call("WindowsCreateString", class, len(class), &name)
	defer library.Call("WindowsDeleteString", name)
	return c.From(library, "RoGetActivationFactory", name, wanted)
}

// Automate makes an object whose members go by name.
func (c *Chain) Automate(name string) (object *ole.IDispatch) {
	var unknown *ole.IUnknown
	if c.Err == nil {
		unknown, c.Err = oleutil.CreateObject(name)
	}
	if c.Err == nil {
		defer unknown.Release()
		object, c.Err = unknown.QueryInterface(ole.IID_IDispatch)
	}
	if c.Err == nil {
		c.Defer(func() { object.Release() })
	}
	return object
}

// Invoke calls such an object's method, or gets its property. The result is empty after a failure.
func (c *Chain) Invoke(object *ole.IDispatch, name string, args ...any) *ole.VARIANT {
	return c.dispatch(object, name, ole.DISPATCH_METHOD|ole.DISPATCH_PROPERTYGET, args)
}

// Set sets its property.
func (c *Chain) Set(object *ole.IDispatch, name string, value any) {
	how := int16(ole.DISPATCH_PROPERTYPUT)
	if _, isObject := value.(*ole.IDispatch); isObject {
		how = ole.DISPATCH_PROPERTYPUTREF
	}
	c.dispatch(object, name, how, []any{value})
}

func (c *Chain) dispatch(object *ole.IDispatch, name string, how int16, args []any) (result *ole.VARIANT) {
	if c.Err == nil && object == nil {
		c.Err = errors.New("there is no object that has " + name)
	} else if c.Err == nil {
		result, c.Err = object.InvokeWithOptionalArgs(name, how, args)
	}
	if c.Err != nil {
		return new(ole.VARIANT)
	}
	c.Defer(func() { _ = result.Clear() }) // It fails only for a type that no member returns.
	return result
}
