package picture

// SVGProgram comes in Descry's package. It is one file, where librsvg is dozens.
const SVGProgram = "resvg"

var svgOptions = []string{"--quiet", "--width=1400", "--height=1400", "-", "-c"}
