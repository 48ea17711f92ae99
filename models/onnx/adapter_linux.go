package onnx

import (
	"sync"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// Adapters lists Vulkan's adapters. ONNX Runtime does not say which one it
// takes, and takes a software one without complaint.
func Adapters() []Adapter { return vulkanAdapters() }

// instanceCreateInfo is VkInstanceCreateInfo, with no layers or extensions.
type instanceCreateInfo struct {
	structureType uint32
	_             [7]uint64
}

// deviceProperties is VkPhysicalDeviceProperties, with room for the limits that follow the name.
type deviceProperties struct {
	_          [4]uint32
	deviceType uint32
	name       [256]byte
	_          [128]uint64
}

const (
	vulkanSuccess      = 0
	instanceCreateType = 1
	integratedType     = 1
	discreteType       = 2
	virtualType        = 3
)

var vulkanAdapters = sync.OnceValue(func() []Adapter {
	loader, err := purego.Dlopen("libvulkan.so.1", purego.RTLD_NOW)
	if err != nil {
		return nil
	}
	var (
		create     func(info *instanceCreateInfo, allocator uintptr, instance *uintptr) int32
		destroy    func(instance, allocator uintptr)
		enumerate  func(instance uintptr, count *uint32, devices *uintptr) int32
		properties func(device uintptr, into *deviceProperties)
	)
	purego.RegisterLibFunc(&create, loader, "vkCreateInstance")
	purego.RegisterLibFunc(&destroy, loader, "vkDestroyInstance")
	purego.RegisterLibFunc(&enumerate, loader, "vkEnumeratePhysicalDevices")
	purego.RegisterLibFunc(&properties, loader, "vkGetPhysicalDeviceProperties")

	var instance uintptr
	if create(&instanceCreateInfo{structureType: instanceCreateType}, 0, &instance) != vulkanSuccess {
		return nil
	}
	defer destroy(instance, 0)

	var devices [16]uintptr
	count := uint32(len(devices))
	if enumerate(instance, &count, &devices[0]) < vulkanSuccess {
		return nil
	}
	kinds := map[uint32]AdapterKind{integratedType: Integrated, virtualType: Integrated, discreteType: Discrete}
	adapters := make([]Adapter, count)
	for i := range adapters {
		var found deviceProperties
		properties(devices[i], &found)
		adapters[i] = Adapter{Name: unix.ByteSliceToString(found.name[:]), Kind: kinds[found.deviceType]}
	}
	return adapters
})
