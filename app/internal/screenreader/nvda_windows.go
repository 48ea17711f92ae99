package screenreader

import (
	"context"
	"encoding/binary"
	"fmt"
	"unsafe"

	"golang.org/x/sys/windows"

	"descry/models/win32"
)

// The procedures of NVDA's controller interface. Calling them ourselves spares shipping its client library.
const nvdaTest, nvdaSpeak, nvdaBraille = 0, 1, 3

// syntax is RPC_SYNTAX_IDENTIFIER.
type syntax struct {
	id           windows.GUID
	major, minor uint16
}

// controller is an RPC_CLIENT_INTERFACE.
var controller = struct {
	size           uint32
	own, transport syntax
	_              [6]uintptr
}{
	size:      96,
	own:       syntax{*win32.GUID("dff50b99-f7fd-4ca7-a82c-daeb3e025295").Binary(), 1, 0},
	transport: syntax{*win32.GUID("8a885d04-1ceb-11c9-9fe8-08002b104860").Binary(), 2, 0},
}

// rpcMessage is RPC_MESSAGE.
type rpcMessage struct {
	binding           uintptr
	_                 uint32
	buffer            *byte
	length, procedure uint32
	transport         *syntax
	of                unsafe.Pointer
	_                 [4]uintptr
}

// wireText is a string in NDR: its room, offset and length, and then its letters.
func wireText(text string) []byte {
	wide := win32.Wide(text)
	wire, _ := binary.Append(nil, binary.LittleEndian, []uint32{uint32(len(wide)), 0, uint32(len(wide))}) // Numbers always have a size.
	wire, _ = binary.Append(wire, binary.LittleEndian, wide)
	return wire
}

// nvdaAddress is local to this machine, session and desktop.
func nvdaAddress() string {
	const nameOfObject = 2
	var session uint32
	var desktop [64]uint16
	_ = windows.ProcessIdToSessionId(windows.GetCurrentProcessId(), &session) // NVDA is then not found.
	win32.User.Call("GetUserObjectInformationW", win32.User.Call("GetThreadDesktop", windows.GetCurrentThreadId()), nameOfObject, &desktop, 2*len(desktop), nil)
	return fmt.Sprintf("ncalrpc:[NvdaCtlr.%d.%s]", session, windows.UTF16ToString(desktop[:]))
}

var rpc = win32.Open("rpcrt4.dll")

// askNVDA reports whether the call succeeded. Each RPC function returns 0 if it has.
func askNVDA(ctx context.Context, procedure uint32, arguments []byte) bool {
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	done, _ := win32.Apart(ctx, func() (bool, error) { // One that has hung is not running.
		var binding uintptr
		if rpc.Is("RpcBindingFromStringBindingW", nvdaAddress(), &binding) {
			return false, nil
		}
		defer rpc.Call("RpcBindingFree", &binding)
		message := &rpcMessage{binding: binding, length: uint32(len(arguments)), procedure: procedure, transport: &controller.transport, of: unsafe.Pointer(&controller)}
		if rpc.Is("I_RpcGetBuffer", message) {
			return false, nil
		}
		copy(unsafe.Slice(message.buffer, len(arguments)), arguments)
		if rpc.Is("I_RpcSendReceive", message) {
			return false, nil
		}
		defer rpc.Call("I_RpcFreeBuffer", message)
		return message.length >= 4 && binary.LittleEndian.Uint32(unsafe.Slice(message.buffer, 4)) == 0, nil
	})
	return done
}
