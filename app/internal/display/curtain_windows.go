package display

import (
	"context"
	"errors"
	"image"
	"image/draw"
	"time"
	"unsafe"

	"github.com/disintegration/imaging"

	"descry/models/win32"
)

const (
	dxgiDeviceID      win32.GUID = "54ec77fa-1377-44e6-8c32-88fd5f44c84c"
	direct3DDeviceID  win32.GUID = "a37624ab-8d5f-4650-9d3e-9eae3d9bc670"
	itemInteropID     win32.GUID = "3628e81b-3cac-4c60-b7f4-23ce0e0c3356"
	itemID            win32.GUID = "79c3f95b-31f7-4ec2-a464-632ef5d30760"
	poolStatics2ID    win32.GUID = "589b103f-6bbc-5df5-a991-02e28b3b66d5"
	interfaceAccessID win32.GUID = "a9b3d012-3df2-4ee3-b8d1-8695f457d3c1"
	textureID         win32.GUID = "6f15aaf2-d208-4e89-9ab4-489535d34f9c"
	closableID        win32.GUID = "30d5a829-7fa4-4026-83bb-d75bae4ea99e"
)

// camera is Windows Graphics Capture, which sees what a screen reader's curtain turns black for GDI.
type camera struct {
	*win32.Chain
	device, commands *win32.Object
}

func behindCurtain(area image.Rectangle) (*image.NRGBA, error) {
	const hardware, software, withBGRA, sdkVersion = 1, 5, 0x20, 7
	return win32.WithCOM(context.Background(), func(c *win32.Chain) *image.NRGBA {
		cam, whole := camera{Chain: c}, imaging.New(area.Dx(), area.Dy(), image.Black)
		for _, driver := range []int{hardware, software} {
			if c.Err = direct3D.Try("D3D11CreateDevice", nil, driver, 0, withBGRA, nil, 0, sdkVersion, &cam.device, nil, &cam.commands); c.Err == nil {
				break
			}
		}
		c.Hold(cam.device)
		c.Hold(cam.commands)
		for monitor, place := range monitors() {
			if place.Overlaps(area) {
				pixels := cam.download(cam.frame(monitor, place.Size()))
				draw.Draw(whole, place.Sub(area.Min), pixels, image.Point{}, draw.Src)
			}
		}
		return whole
	})
}

var direct3D = win32.Open("d3d11.dll")

// frame returns a texture of what is on a monitor.
func (c camera) frame(monitor uintptr, size image.Point) *win32.Object {
	const createForMonitor, createFreeThreaded, createCaptureSession, startCapture, tryGetNextFrame, surface, getInterface, closeMethod = 4, 6, 10, 6, 7, 6, 3, 6
	const bgra8 = 87
	closing := func(object *win32.Object) *win32.Object {
		closable := c.As(object, closableID)
		c.Defer(func() { _ = closable.Call(closeMethod) }) // The pixels have been taken.
		return object
	}
	device := c.As(c.From(direct3D, "CreateDirect3D11DeviceFromDXGIDevice", c.As(c.device, dxgiDeviceID)), direct3DDeviceID)
	item := c.Get(c.Factory("Windows.Graphics.Capture.GraphicsCaptureItem", itemInteropID), createForMonitor, monitor, itemID)
	pool := closing(c.Get(c.Factory("Windows.Graphics.Capture.Direct3D11CaptureFramePool", poolStatics2ID), createFreeThreaded, device, bgra8, 1, win32.PointOf(size).Packed()))
	c.Do(closing(c.Get(pool, createCaptureSession, item)), startCapture)
	var frame *win32.Object
	for tries := 0; frame == nil && c.Err == nil && tries < 50; tries++ {
		time.Sleep(20 * time.Millisecond)
		frame = c.Get(pool, tryGetNextFrame)
	}
	return c.Get(c.As(c.Get(closing(frame), surface), interfaceAccessID), getInterface, textureID)
}

// download copies a texture from the graphics card.
func (c camera) download(texture *win32.Object) *image.NRGBA {
	const getDesc, createTexture2D, copyResource, mapMethod, unmap = 10, 5, 47, 14, 15
	const staging, cpuReads, mapToRead = 3, 0x20000, 1
	var described struct {
		width, height                 uint32
		_                             [5]uint32
		usage, bind, cpuAccess, other uint32
	}
	var mapped struct {
		first       *byte
		rowPitch, _ uint32
	}
	// GetDesc, CopyResource and Unmap return nothing.
	_ = texture.Call(getDesc, &described)
	described.usage, described.bind, described.cpuAccess, described.other = staging, 0, cpuReads, 0
	readable := c.Get(c.device, createTexture2D, &described, nil)
	if c.Err == nil {
		_ = c.commands.Call(copyResource, readable, texture)
	}
	if c.Do(c.commands, mapMethod, readable, 0, mapToRead, 0, &mapped); c.Err == nil && mapped.first == nil {
		c.Err = errors.New("the frame is empty")
	}
	if c.Err != nil {
		return new(image.NRGBA)
	}
	defer c.commands.Call(unmap, readable, 0) //nolint:errcheck // See above.
	size := image.Pt(int(described.width), int(described.height))
	rows := &image.NRGBA{Pix: unsafe.Slice(mapped.first, int(mapped.rowPitch)*size.Y), Stride: int(mapped.rowPitch), Rect: image.Rectangle{Max: size}}
	return swapped(imaging.Clone(rows).Pix, size)
}
