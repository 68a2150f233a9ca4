package bullet

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/physbed/physbed/snoopclient/memory"
	"github.com/physbed/physbed/world"
	"github.com/physbed/physbed/world/prop"
)

// ReadSolver implements [engine.Solver]. While Bullet's solver iterates, it works
// on copies of the bodies' velocities, and the bodies themselves stay as they were.
func (r *reader) ReadSolver(from *memory.Snapshot, frame *world.Frame, move bool) bool {
	const stock = "btSequentialImpulseConstraintSolver"
	r.from = from
	defer r.notes.Take()
	address := r.view(r.worldType, r.address, nil).Pointer("m_constraintSolver")
	if class := r.classAt(address); class != nil && !class.IsA(stock) {
		return false
	}
	pool := r.items(r.view(r.layout.Type(stock), address, nil).Member("m_tmpSolverBodyPool"), world.MaxBodies, nil)
	atWork := false
	for i := range pool.count {
		scratch := pool.at(i)
		object := r.objects.Find(scratch.Pointer("m_originalBody"))
		if object == nil || object.State.index < 0 {
			continue
		}
		body := &frame.Bodies[object.State.index]
		if r.layout.View(body.Raw, nil).Int("m_companionId") != i {
			continue // it has its result already
		}
		atWork = true
		linear := scratch.Vec3("m_linearVelocity").Add(scratch.Vec3("m_deltaLinearVelocity")).Add(scratch.Vec3("m_externalForceImpulse"))
		angular := scratch.Vec3("m_angularVelocity").Add(scratch.Vec3("m_deltaAngularVelocity")).Add(scratch.Vec3("m_externalTorqueImpulse"))
		body.Properties = append(body.Properties,
			world.Property{Name: "solverLinearVelocity", Value: prop.VectorValue(linear[:]...)},
			world.Property{Name: "solverAngularVelocity", Value: prop.VectorValue(angular[:]...)})
		if move {
			body.LinearVelocity, body.AngularVelocity = linear, angular
			body.Pose = advance(body.Pose, linear.Add(scratch.Vec3("m_pushVelocity")), angular, frame.Dt.Value)
		}
	}
	return atWork
}

func advance(pose world.Pose, linear, angular world.Vec3, dt float64) world.Pose {
	pose.Position = pose.Position.Add(linear.Mul(dt))
	if speed := angular.Len(); speed > 0 {
		pose.Rotation = mgl64.QuatRotate(speed*dt, angular.Mul(1/speed)).Mul(pose.Rotation)
	}
	return pose
}
