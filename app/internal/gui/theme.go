package gui

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"descry/app/internal/settings"
)

// palette's ink, faint ink and focus have a contrast of 7 to 1 with each of its grounds.
type palette struct{ page, well, button, ink, faint, edge, focus, selection color.NRGBA }

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 255}
}

var palettes = map[settings.Theme]palette{
	settings.Light:    {rgb(0xf4f2ed), rgb(0xffffff), rgb(0xe2e6ee), rgb(0x14181f), rgb(0x414754), rgb(0x747b88), rgb(0x0033b8), rgb(0xb9cdfa)},
	settings.Dark:     {rgb(0x12161d), rgb(0x1b212b), rgb(0x2b3442), rgb(0xf2f4f8), rgb(0xc3c9d4), rgb(0x7d8798), rgb(0xffc94d), rgb(0x28497f)},
	settings.Contrast: {rgb(0x000000), rgb(0x000000), rgb(0x000000), rgb(0xffff00), rgb(0xffffff), rgb(0xffffff), rgb(0x00ffff), rgb(0x0000b0)},
}

// look is a theme for people with low vision.
type look struct {
	fyne.Theme
	colours settings.Theme
	scale   float32
}

func lookOf(chosen settings.Settings) look {
	return look{theme.DefaultTheme(), chosen.Theme, float32(chosen.TextSize) / 100}
}

func (l look) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	p, chosen := palettes[l.colours]
	if !chosen {
		p = palettes[map[bool]settings.Theme{true: settings.Dark, false: settings.Light}[variant == theme.VariantDark]]
	}
	if colour, own := map[fyne.ThemeColorName]color.NRGBA{
		theme.ColorNameBackground: p.page, theme.ColorNameMenuBackground: p.page, theme.ColorNameOverlayBackground: p.page, theme.ColorNameInputBackground: p.well,
		theme.ColorNameButton: p.button, theme.ColorNameForeground: p.ink, theme.ColorNamePlaceHolder: p.faint, theme.ColorNameInputBorder: p.edge,
		theme.ColorNameScrollBar: p.ink, theme.ColorNamePrimary: p.focus, theme.ColorNameSelection: p.selection, theme.ColorNameShadow: {},
	}[name]; own {
		return colour
	}
	return l.Theme.Color(name, variant)
}

func (l look) Size(name fyne.ThemeSizeName) float32 {
	const text = 18
	if size, own := map[fyne.ThemeSizeName]float32{
		// A result is larger than the controls, until all is so large that too few words would fit.
		theme.SizeNameText: text * l.scale, theme.SizeNameHeadingText: text*l.scale + 12,
		theme.SizeNamePadding: 6, theme.SizeNameInputBorder: 2 + l.scale, theme.SizeNameInputRadius: 8, theme.SizeNameScrollBarSmall: 6,
	}[name]; own {
		return size
	}
	return l.Theme.Size(name)
}
