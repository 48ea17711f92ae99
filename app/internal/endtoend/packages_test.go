//go:build acceptance

package endtoend

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"descry/app/internal/release"
	"descry/models/modelstest"
)

// TestAcceptanceOfThePackagesInAFreshDebian installs each in turn, with nothing that the next needs already there.
func TestAcceptanceOfThePackagesInAFreshDebian(t *testing.T) {
	if os.Getuid() != 0 {
		modelstest.Lack(t, "root, which debootstrap needs")
	}
	d, root := newDesktop(t), t.TempDir()
	inside := func(script string) string {
		t.Helper()
		return d.run("testdata/fresh-debian.sh", root, script)
	}
	speaks := func(program string) {
		t.Helper()
		speakers := d.record()
		said := inside(program + " describe --yes --speak cat.jpg && " + program + "-desktop --version")
		if _, seconds := speakers.utterance(); !strings.Contains(said, " cat") || !strings.Contains(said, release.Version) || seconds < 1 {
			t.Errorf("%s, with %v seconds of sound", said, seconds)
		}
	}
	d.run("make", "-C", modelstest.Root(), "package-linux")
	inside("true")
	home := filepath.Join(root, "home", "user")
	deb, archive := "descry_"+release.Version+"_"+runtime.GOARCH+".deb", "descry-"+release.Version+"-linux-"+runtime.GOARCH+".tar.gz"
	d.run("cp", modelstest.Root("dist", deb), modelstest.Root("dist", archive), sample("cat.jpg"), home)

	inside("sudo apt-get install -y -qq --no-install-recommends ./" + deb)
	speaks("descry")
	inside("sudo dpkg --remove descry && tar -xzf " + archive)
	speaks("descry-" + release.Version + "/bin/descry")

	d.run("git", "clone", "--quiet", "--bare", "--no-local", modelstest.Root(), filepath.Join(home, "descry.git"))
	inside("sudo chown -R user descry.git && sudo apt-get install -y -qq --no-install-recommends git make && git clone -q file://$PWD/descry.git && make -C descry install PREFIX=\"$HOME/my programs\"")
	if said := inside("make -C descry run"); !strings.Contains(said, "rocket") {
		t.Error(said)
	}
	inside("rm -rf descry")
	speaks("'my programs'/bin/descry")
}
