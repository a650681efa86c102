def interior_point(problem, qp):
    return None
