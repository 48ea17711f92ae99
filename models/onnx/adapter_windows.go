package onnx

import (
	"context"

	"golang.org/x/sys/windows"

	"descry/models/win32"
)

// adapterDescription is DXGI_ADAPTER_DESC1.
type adapterDescription struct {
	name      [128]uint16
	_         [4]uint32
	ownMemory uintptr
	_         [3]uintptr
	flags     uint32
}

// Adapters lists Direct3D's adapters, which WebGPU uses here.
func Adapters() []Adapter {
	const (
		factoryID               win32.GUID = "770aae78-f26f-4dba-a829-253c83d1b387"
		enumAdapters1, getDesc1            = 12, 10
		softwareFlag                       = 2
	)
	adapters, _ := win32.WithCOM(context.Background(), func(c *win32.Chain) (found []Adapter) { // The list ends in an error.
		factory := c.From(win32.Open("dxgi.dll"), "CreateDXGIFactory1", factoryID)
		for {
			var described adapterDescription
			if c.Do(c.Get(factory, enumAdapters1, len(found)), getDesc1, &described); c.Err != nil {
				return found
			}
			one := Adapter{Name: windows.UTF16ToString(described.name[:]), Kind: Integrated}
			if described.flags&softwareFlag != 0 {
				one.Kind = Software
			} else if described.ownMemory > 1<<30 {
				one.Kind = Discrete
			}
			found = append(found, one)
		}
	})
	return adapters
}
